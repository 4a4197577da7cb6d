# Recording what R's stats package answers. Needs base R only.
#
# cases.jsonl gets a line per case. Arrays go to numbers.bin, little-endian and by column, and the
# line says where they lie, so that no number passes through decimal text.

METHODS <- c("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")
METRICS <- c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")

lines <- file("cases.jsonl", "wb")
numbers <- file("numbers.bin", "wb")
n_bytes <- 0
n_cases <- 0

json <- function(value) {
  if (inherits(value, "json")) return(value)
  if (is.null(value)) return("null")
  if (is.list(value)) {
    fields <- paste0('"', names(value), '": ', vapply(value, json, ""), collapse = ", ")
    return(paste0("{", fields, "}"))
  }
  if (is.character(value)) return(encodeString(value, quote = '"'))
  if (is.logical(value)) tolower(value) else sprintf("%.17g", value)
}

json_list <- function(values) {
  structure(paste0("[", paste(json(values), collapse = ", "), "]"), class = "json")
}

store <- function(x) {
  if (is.null(x) || is.logical(x)) return(x)
  shape <- if (is.matrix(x)) dim(x) else length(x)
  place <- list(type = if (is.integer(x)) "<i4" else "<f8", at = n_bytes, shape = json_list(shape))
  writeBin(as.vector(x), numbers, endian = "little")
  n_bytes <<- n_bytes + length(x) * if (is.integer(x)) 4 else 8
  place
}

record <- function(call, name, ...) {
  writeLines(json(list(call = call, name = name, ...)), lines)
  n_cases <<- n_cases + 1
}

# A source is a `dist`, with the `input` from which the package must arrive at the same one.
from_table <- function(name, x, metric = "euclidean", p = 2, scaled = FALSE, stored = store(x)) {
  d <- suppressWarnings(dist(if (scaled) scale(x) else x, metric, p = p))
  name <- paste(c(name, if (scaled) "scaled", metric, if (metric == "minkowski") p), collapse = " ")
  list(name = name, d = d, input = list(x = stored, scaled = scaled, metric = metric, p = p))
}

from_distances <- function(name, d) list(name = name, d = d, input = list(d = store(d)))

record_scale <- function(name, x, center = TRUE, scale = TRUE, stored = store(x)) {
  record("scale", name, x = stored, center = store(center), scale = store(scale),
         result = store(scale(x, center, scale)))
}

record_dist <- function(source) {
  record("dist", source$name, input = source$input, result = store(source$d))
}

record_arithmetic <- function(source, powers, digits) {
  for (power in powers) {
    record("power", paste(source$name, "^", power), input = source$input, operand = power,
           result = store(source$d^power))
  }
  for (k in digits) {
    record("round", paste(source$name, "rounded to", k), input = source$input, operand = k,
           result = store(round(source$d, k)))
  }
}

# `cuts` and `cophenetic` name the methods whose trees are also put through those functions.
record_trees <- function(source, methods = METHODS, members = NULL, cuts = NULL, cophenetic = NULL) {
  stored_members <- store(members)
  for (method in methods) {
    name <- paste(c(source$name, method, if (!is.null(members)) "members"), collapse = " ")
    if (!all(is.finite(source$d))) {
      stopifnot(inherits(try(hclust(source$d, method), silent = TRUE), "try-error"))
      record("refusal", name, input = source$input, method = method)
      next
    }
    tree <- hclust(source$d, method, members)
    fields <- lapply(tree[c("merge", "height", "order")], store)
    from_points <- is.null(members) && !is.null(source$input$x)
    for (call in c("hclust", if (from_points) "hclust_points")) {
      record(call, name, input = source$input, method = method, members = stored_members,
             tree = fields)
    }
    if (method %in% cuts) record_cuts(name, tree, fields)
    if (method %in% cophenetic) {
      record("cophenetic", name, tree = fields, result = store(stats::cophenetic(tree)))
    }
  }
}

record_cuts <- function(name, tree, fields) {
  n <- length(tree$order)
  k <- unique(pmin(n, c(1, 2, 3, 4, 7, n %/% 2, n - 1, n)))
  record("cutree", paste(name, "by k"), tree = fields, k = store(k), h = NULL,
         result = store(cutree(tree, k = k)))
  if (is.unsorted(tree$height)) return()
  at_merges <- tree$height[ceiling((n - 1) * c(0.25, 0.75, 1))]
  h <- unique(c(tree$height[1] - 1, at_merges, mean(range(tree$height))))
  record("cutree", paste(name, "by h"), tree = fields, k = NULL, h = store(h),
         result = store(cutree(tree, h = h)))
}

finish <- function() {
  close(lines)
  close(numbers)
  manifest <- list(source = paste("R", getRversion()), platform = R.version$platform,
                   cases = n_cases)
  writeLines(json(manifest), "manifest.json")
}
