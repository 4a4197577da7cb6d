# Files that R wrote, and R's results for the operations on dendrograms: Rscript make.R [SEED]
#
# USArrests, eurodist and iris are from R's datasets package, and flower from cluster.

seed <- as.integer(c(commandArgs(TRUE), 1)[1])
set.seed(seed, kind = "Mersenne-Twister", normal.kind = "Inversion", sample.kind = "Rejection")

likert <- matrix(sample(4, 72, TRUE), 24, dimnames = list(paste0("s", 1:24), NULL))
latin1 <- iconv(c("Z\u00fcrich", "Gen\u00e8ve"), "UTF-8", "latin1")
places <- setNames(c(0, 1, 3, 7, 12), c(latin1, "\u6771\u4eac", NA, "NA"))
arrests <- dist(scale(USArrests[1:16, ]))
long <- hclust(dist(c(cumsum(1:62), runif(6), 3000 + runif(5))), "single")
grow <- function(x, ...) as.dendrogram(hclust(dist(x)), ...)
pair <- function(a, b) grow(setNames(c(0, 1), c(a, b)))

# Every operation is recorded on these. In the chain, midpoints run out of bits and are rounded.
dendrograms <- list(
  plain = as.dendrogram(hclust(arrests, "ward.D2")),
  hanging = as.dendrogram(hclust(arrests, "average"), hang = 0.1),
  tied = grow(likert),
  unlabelled = grow(unname(likert[1:12, ]), hang = 0.3),
  chain = as.dendrogram(long),
  multiway = merge(pair("a", "b"), grow(c(c = 0, d = 1, e = 3)), pair("f", "g"), height = 5),
  upper = cut(grow(likert), 2.5)$upper
)
dendrograms$coloured <- dendextend::set(
  dendextend::color_branches(dendrograms$plain, k = 3), "labels_col", c("red", "blue")
)

# Everything that must come back identical.
by_hand <- structure(list(merge = rbind(c(-1, -2), c(-3, 1)), height = 1:2, order = c(1, 2, 3),
                          labels = factor(c("x", "y", "x")), note = "by hand"),
                     class = c("mine", "hclust"))
bare <- structure(list(structure("a", leaf = TRUE), structure("b", leaf = TRUE, height = 1L)),
                  height = 2L, members = 2, label = "top", class = "dendrogram")
objects <- c(dendrograms, list(
  hclust = hclust(dist(USArrests[1:8, ])),
  encodings = hclust(dist(places), "average"),
  inversion = hclust(dist(rbind(c(0, 0), c(4, 0), c(2, 3.6))), "centroid"),
  two = hclust(dist(1:2)),
  long = long,
  do_call = do.call(hclust, list(dist(1:4), "single")),
  by_hand = by_hand,
  from_dendrogram = as.hclust(dendrograms$tied),
  eurodist = eurodist,
  minkowski = dist(likert[1:5, ], "minkowski", diag = TRUE, p = 3),
  whole = as.dist(matrix(c(0L, 1L, NA, 1L, 0L, 3L, NA, 3L, 0L), 3)),
  missing = dist(rbind(c(1, NA), c(NA, 2), c(3, 4))),
  one = dist(1),
  daisy = cluster::daisy(cluster::flower),
  agnes = cluster::agnes(likert, method = "ward"),
  agnes_bare = cluster::agnes(dist(unname(likert)), keep.diss = FALSE),
  agnes_flexible = cluster::agnes(arrests, method = "flexible", par.method = 0.3),
  diana = cluster::diana(dist(likert)),
  branch = dendrograms$unlabelled[[2]],
  leaf = pair("a", "b")[[2]],
  reordered = reorder(dendrograms$tied, setNames(24:1, rownames(likert))),
  encoded_leaves = grow(places),
  merged_numbers = merge(grow(1:2), grow(1:3)),
  bare = bare
))
saveRDS(objects, "objects.rds")

vectors <- list(
  falling = 8:1, doubles = as.numeric(3:5), wrapped = sort(c(2.5, 1.5)), with_na = c(1L, NA),
  deferred = as.character(c(100000L, NA, 3L)),
  deferred_doubles = as.character(c(0.1, 1e5, 123456.7, 1e-4, NA, NaN, -Inf, 1 / 3)),
  flags = c(TRUE, NA), number = 2.5, nothing = NULL, empty = numeric(0), complex = c(1i, 2),
  raw = as.raw(1:2), named = c(a = 1L, b = 2L), text = names(places),
  factor = factor(c("low", NA, "high"), c("low", "high"), ordered = TRUE),
  matrix = matrix(1:6, 2), named_matrix = as.matrix(USArrests[1:2, ]),
  frame = iris[c(1, 51), ], automatic = data.frame(x = c(0.5, NA), y = c("a", NA)),
  nested = list(1L, list(tree = objects$hclust)), half_named = list(a = 1, objects$two)
)
for (version in 2:3) for (compress in c("none", "gzip", "bzip2", "xz")) {
  saveRDS(vectors, sprintf("vectors-%d-%s.rds", version, compress), version = version,
          compress = if (compress == "none") FALSE else compress)
}
saveRDS(objects$two, "ascii.rds", ascii = TRUE)

local({
  tree <- objects$hclust
  dates <- data.frame(day = as.Date(c("2020-02-29", NA)))
  twice <- compiler::cmpfun(function(x, ...) for (i in 1:2) x <- (function(y) y + y)(x))
  loop <- new.env()
  loop$self <- loop
  environment(twice) <- loop
  parent.env(loop) <- globalenv()
  fit <- lm(as.formula("dist ~ speed", globalenv()), cars[1:5, ])
  generator <- methods::getClass("numeric")
  pointer <- methods::new("externalptr")
  mixed <- list(tree = tree, f = sum)
  kept <- c("twice", "loop", "fit", "tree", "generator", "pointer", "mixed", "dates")
  save(list = kept, file = "workspace-2.RData", version = 2, compress = "bzip2")
  endless <- 1:1e15
  save(list = c(kept, "endless"), file = "workspace-3.RData")
})

# What R sees in each object, in a form that does not pass through the reader under test.
nodes <- function(d) c(list(d), if (!is.leaf(d)) do.call(c, lapply(unclass(d), nodes)))
described <- function(x) {
  if (is.character(x)) return(list(text = x))
  if (inherits(x, "dist")) return(list(values = as.vector(x), labels = attr(x, "Labels")))
  if (!inherits(x, "dendrogram")) {
    return(list(merge = as.vector(t(x$merge)), height = x$height, order = x$order))
  }
  each <- function(name) vapply(nodes(x), function(node) c(attr(node, name), 0)[1], 0)
  list(members = each("members"), height = each("height"), midpoint = each("midpoint"),
       order = order.dendrogram(x), labels = as.character(labels(x)))
}

cases <- results <- list()
record <- function(operation, source, result, ...) {
  results[[length(results) + 1]] <<- result
  cases[[length(cases) + 1]] <<- list(operation = operation, source = source,
                                      arguments = list(...), expected = described(result))
}
for (name in setdiff(names(objects), c("bare", "one", "encoded_leaves"))) {
  record("read_rds", name, objects[[name]])
}
for (name in c("hclust", "inversion", "two", "long", "agnes", "agnes_bare", "agnes_flexible",
               "diana")) {
  tree <- as.hclust(objects[[name]])
  record("as_hclust", name, tree)
  for (hang in c(-1, 0, 0.25)) record("as_dendrogram", name, as.dendrogram(tree, hang), hang = hang)
  record("to_newick", name, ape::write.tree(ape::as.phylo(`[[<-`(tree, "labels", NULL))))
}
for (name in names(dendrograms)) suppressWarnings({
  d <- dendrograms[[name]]
  record("rev", name, rev(d))
  record("branch", name, d[[2]], branch = 1)
  for (how in c("sum", "mean", "max")) {
    wts <- sample(5, nobs(d), TRUE) / 10
    record("reorder", name, reorder(d, wts, get(how)), wts = wts, how = how)
  }
  for (h in attr(d, "height") * c(0.3, 1)) {
    parts <- cut(d, h)
    record("cut", name, parts$upper, h = h)
    for (last in tail(parts$lower, 1)) record("cut", name, last, h = h, lower = -1)
  }
  record("merge", name, merge(d, dendrograms$upper), others = "upper")
  record("merge", name, merge(d, dendrograms$unlabelled, dendrograms$multiway, height = 5000),
         others = c("unlabelled", "multiway"), height = 5000)
  if (name != "multiway") record("as_hclust", name, as.hclust(d))
  if (name != "chain") record("cophenetic", name, cophenetic(d))
  if (name != "coloured") record("outline", name, capture.output(str(d)))
  record("outline", name, capture.output(str(d, max.level = 0)), max_level = 0)
  if (name == "plain") {
    record("outline", name, capture.output(str(d, 2, digits.d = 5)), max_level = 2, digits = 5)
  }
  record("repr", name, trimws(capture.output(print(d))))
})
saveRDS(results, "results.rds", compress = "xz")
exact <- function(x) { # jsonlite would keep only 15 digits.
  digits <- ifelse(is.na(x), "null", sprintf("%.17g", x))
  structure(paste0("[", paste(digits, collapse = ","), "]"), class = "json")
}
json <- function(x, ...) jsonlite::toJSON(x, null = "null", na = "null", json_verbatim = TRUE, ...)
cases <- rapply(cases, exact, "numeric", how = "replace")
writeLines(vapply(cases, json, ""), "cases.jsonl", useBytes = TRUE)

packages <- c("ape", "cluster", "dendextend", "jsonlite")
writeLines(json(list(
  source = paste("R", getRversion()), platform = R.version$platform, cases = length(cases),
  packages = sapply(packages, function(p) as.character(packageVersion(p)), simplify = FALSE)
), auto_unbox = TRUE, pretty = TRUE), "manifest.json")
