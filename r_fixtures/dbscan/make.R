# Records the core clusters of dbscan() and the heights of hdbscan(), with minPts = threshold + 1.
suppressPackageStartupMessages({
  library(dbscan)
  library(jsonlite)
})
set.seed(1969)

blobs <- function(n, width) {
  centres <- matrix(runif(4 * width, 0, 12), 4)
  x <- centres[sample(4, n, TRUE), , drop = FALSE] + rnorm(n * width)
  x[sample(n, n / 5), ] <- runif(n / 5 * width, -2, 14)
  round(x * 1024) / 1024
}
angle <- runif(240, 0, 2 * pi)
rings <- round(1024 * (cbind(cos(angle), sin(angle)) * c(2, 5) + rnorm(480, sd = 0.2))) / 1024
voxels <- unname(as.matrix(expand.grid(1:9, 1:9, 1:9)))[sample(729, 280), ] * 2

data <- list(
  line = list(points = blobs(150, 1), radii = c(0.0625, 0.2)),
  rings = list(points = rings, radii = c(0.45, 0.9)),
  blobs = list(points = blobs(300, 3), radii = c(0.8, 1.4)),
  wide = list(points = blobs(200, 6), radii = c(1.8, 2.6)),
  voxels = list(points = voxels, radii = c(2, 3)),
  copies = list(points = matrix(sample(14, 400, TRUE), ncol = 2), radii = c(0.5, 1)),
  usarrests = list(points = unname(as.matrix(USArrests)), radii = c(20, 35))
)

core_clusters <- function(x, radius, threshold) {
  found <- dbscan(x, eps = radius, minPts = threshold + 1, borderPoints = FALSE)$cluster
  match(found, unique(found[found > 0]), nomatch = 0)
}

cuts <- trees <- list()
for (name in names(data)) {
  x <- data[[name]]$points
  for (threshold in c(1, 3, 6)) {
    case <- list(data = name, threshold = threshold)
    # As text, since jsonlite writes at most 15 digits of a number.
    height <- sprintf("%.17g", hdbscan(x, minPts = threshold + 1)$hc$height)
    trees <- c(trees, list(c(case, list(height = height))))
    for (radius in data[[name]]$radii) {
      labels <- core_clusters(x, radius, threshold)
      cuts <- c(cuts, list(c(case, list(radius = radius, labels = labels))))
    }
  }
}

points <- lapply(data, `[[`, "points")
write_json(list(points = points, cuts = cuts, trees = trees), "cases.json",
           auto_unbox = TRUE, digits = NA)
write_json(list(source = paste("R", getRversion()), platform = R.version$platform,
                cases = length(cuts) + length(trees),
                packages = sapply(c("dbscan", "jsonlite"), packageDescription, fields = "Version",
                                  simplify = FALSE)),
           "manifest.json", auto_unbox = TRUE, pretty = TRUE)
