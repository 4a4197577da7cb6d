# Records where R draws the branches of trees and their boxes, and the orders of its heatmaps.
# The strokes are read back from a very large PDF, which keeps them to a millionth of the page.
library(jsonlite)

uprights <- function(draw) {
  file <- tempfile()
  pdf(file, 200, 200, compress = FALSE)
  draw()
  to_x <- approxfun(grconvertX(c(-1e3, 1e3), "user", "device"), c(-1e3, 1e3))
  to_y <- approxfun(grconvertY(c(-1e5, 1e5), "user", "device"), c(-1e5, 1e5))
  dev.off()
  text <- paste(grep("^[-0-9. mlS]+$", readLines(file, warn = FALSE), value = TRUE, useBytes = TRUE),
                collapse = " ")
  steps <- strsplit(regmatches(text, gregexpr("[-0-9.]+ [-0-9.]+ [ml]", text))[[1]], " ")
  x <- as.numeric(sapply(steps, `[`, 1))
  y <- as.numeric(sapply(steps, `[`, 2))
  to <- which(sapply(steps, `[`, 3) == "l" & c(FALSE, diff(x) == 0 & diff(y) != 0))
  round(cbind(to_x(x[to]), to_y(pmin(y[to], y[to - 1])), to_y(pmax(y[to], y[to - 1]))), 5)
}

ward <- hclust(dist(scale(USArrests)), "ward.D2")
tied <- hclust(dist(iris[1:40, 1:2]), "average")
inverted <- hclust(dist(scale(mtcars)), "centroid")
turned <- ward
turned$order <- rev(ward$order)
parts <- cut(as.dendrogram(ward), 3)
trees <- list(
  ward = ward, tied = tied, inverted = inverted, turned = turned,
  dendrogram = as.dendrogram(ward), hanging = as.dendrogram(ward, hang = 0.1),
  reordered = reorder(as.dendrogram(tied), 40:1), upper = parts$upper, lower = parts$lower[[2]],
  multiway = merge(parts$lower[[1]], parts$lower[[2]], parts$lower[[5]], height = 5)
)
for (name in names(trees)) saveRDS(trees[[name]], paste0(name, ".rds"))

branches <- list()
for (name in names(trees)) {
  tree <- trees[[name]]
  for (hang in if (inherits(tree, "hclust")) list(NULL, -1, 0.3) else list(NULL)) {
    look <- if (inherits(tree, "hclust")) list(labels = FALSE) else list(leaflab = "none")
    draw <- function() do.call(plot, c(list(tree, axes = FALSE, ann = FALSE), look, hang = hang))
    branches <- c(branches, list(list(tree = name, hang = hang, uprights = uprights(draw))))
  }
}

boxes <- lapply(list(list(k = 2), list(k = 7), list(h = 3), list(h = 99), list(k = 5, which = 2:3),
                     list(k = 4, x = c(2, 19.5, 44)), list(h = ward$height[46])), function(options) {
  pdf(NULL)
  dev.control("enable")
  plot(ward)
  members <- do.call(rect.hclust, c(list(ward), options))
  calls <- Filter(function(call) identical(call[[2]][[1]]$name, "C_rect"), recordPlot()[[1]])
  dev.off()
  list(options = options, members = lapply(members, function(rows) I(unname(rows))),
       corners = t(sapply(calls, function(call) unname(unlist(call[[2]][c(2, 4, 5)])))))
})

set.seed(3)
tables <- list(
  mtcars = as.matrix(mtcars), iris = as.matrix(iris[1:60, 1:4]),
  likert = matrix(sample(5, 240, TRUE), 30), gaps = as.matrix(airquality[1:30, 1:4]),
  small = rbind(c(9, 8, 9), c(1, 2, 1), c(8, 8, 6), c(2, 1, 4), c(20, 10, 1))
)
pdf(NULL)
heatmaps <- lapply(names(tables), function(name) {
  x <- unname(tables[[name]])
  drawn <- heatmap(x)
  list(name = name, x = x, rows = drawn$rowInd, columns = drawn$colInd,
       plain_rows = hclust(dist(x))$order, plain_columns = hclust(dist(t(x)))$order)
})
invisible(dev.off())

write_json(list(branches = branches, boxes = boxes, heatmaps = heatmaps), "cases.json",
           auto_unbox = TRUE, digits = I(17), null = "null", na = "null")
write_json(list(source = paste("R", getRversion()), platform = R.version$platform,
                cases = length(branches) + length(boxes) + length(heatmaps),
                packages = list(jsonlite = format(packageVersion("jsonlite")))),
           "manifest.json", auto_unbox = TRUE, pretty = TRUE)
