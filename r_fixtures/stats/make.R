# The recorded cases for scale, dist, hclust, cutree and cophenetic: Rscript make.R
#
# USArrests, eurodist, iris and faithful are from R's datasets package; the rest is made here.

source("record.R")
set.seed(1973, kind = "Mersenne-Twister", normal.kind = "Inversion", sample.kind = "Rejection")

draw <- function(values, n, width) matrix(as.double(sample(values, n * width, TRUE)), n)
spoil <- function(x, values, count) replace(x, sample(length(x), count), rep_len(values, count))
as_condensed <- function(values, n) structure(as.double(values), Size = n, class = "dist")

arrests <- as.matrix(USArrests)
record("usarrests", "values and labels", result = store(arrests),
       labels = json_list(rownames(arrests)))
record("eurodist", "values and labels", result = store(eurodist),
       labels = json_list(labels(eurodist)))

# Ties decide parity, so most tables are full of them.
tied <- list(
  iris = as.matrix(iris[1:4]),
  faithful = as.matrix(faithful),
  likert = draw(1:5, 60, 4),
  binary = draw(0:1, 50, 6),
  rounded = draw(-20:20, 60, 2) / 10,
  duplicates = (draw(1:999, 9, 3) / 7)[sample(9, 40, TRUE), ],
  grid = as.matrix(expand.grid(1:6 / 10, 1:6 / 10)),
  line = matrix(as.double(1:25)),
  missing = spoil(draw(1:5, 40, 6), NA, 20),
  "two rows" = rbind(c(1, 2), c(4, 6.5))
)
awkward <- list(
  "mostly missing" = spoil(draw(-3:3, 14, 3) / 3, c(NA, NaN), 18),
  infinite = spoil(draw(-2:2, 16, 3), c(Inf, -Inf, Inf, NA), 16),
  zeros = draw(c(0, 0, 0, -1.5, 2), 14, 3),
  extreme = draw(c(0, 1e-320, 3e-308, 1e-170, 1, -1e154, 1e200, 1.5e308, -1.5e308), 16, 2),
  wide = draw(-9999:9999, 10, 67) / 97
)

for (name in c("iris", "faithful", "likert", "missing", "two rows")) record_scale(name, tied[[name]])
for (name in names(awkward)) record_scale(name, awkward[[name]])
record_scale("USArrests", arrests)
record_scale("USArrests not centred", arrests, center = FALSE)
record_scale("USArrests only centred", arrests, scale = FALSE)
record_scale("USArrests by given numbers", arrests, c(7, 170.5, 65, 21.1), c(4.3, 83, 14, 9))
record_scale("constant column", cbind(0.1, c(1, 2, 6)))
record_scale("far from zero", 1e9 + draw(1:999, 200, 2) / 1000)

for (scaled in c(FALSE, TRUE)) for (metric in METRICS) {
  source <- from_table("USArrests", arrests, metric, p = 3, scaled = scaled)
  record_dist(source)
  usual <- scaled && metric == "euclidean"
  record_trees(source, cuts = if (usual) METHODS, cophenetic = if (usual) c("ward.D2", "centroid"))
}

for (name in c(names(awkward), "missing", "binary", "two rows")) {
  x <- head(c(awkward, tied)[[name]], 20)
  stored <- store(x)
  name <- paste(name, "table")
  for (metric in METRICS) record_dist(from_table(name, x, metric, stored = stored))
  for (p in c(0.5, 1, 1.5, 3, 7)) record_dist(from_table(name, x, "minkowski", p, stored = stored))
}
record_trees(from_table("mostly missing", awkward$`mostly missing`), "complete")
record_trees(from_table("infinite", rbind(1, Inf, 3)), "single")

record_arithmetic(from_table("iris", tied$iris[1:25, ]), c(2, 0.5, 3, -1, 1.7), c(0, 1, 2, 7, 15))
halves <- as_condensed(c(1:100 / 200, 1:100 * 5, 1:100 / 2 + 0.05), 25)
record_arithmetic(from_distances("halves", halves), c(2, 0.5), c(-2, -1, 0, 1, 2))

for (name in names(tied)) {
  x <- tied[[name]]
  stored <- store(x)
  source <- from_table(name, x, stored = stored)
  record_trees(source, cuts = c("complete", "single", "centroid"),
               cophenetic = if (nrow(x) <= 40) c("average", "median"))
  record_trees(source, members = as.double(sample(5, nrow(x), TRUE)))
  record_trees(from_table(name, x, scaled = TRUE, stored = stored))
  metric <- if (name == "binary") "binary" else "manhattan"
  record_trees(from_table(name, x, metric, stored = stored))
}

given <- list(
  eurodist = eurodist,
  "all equal" = as_condensed(rep(0.7, 66), 12),
  "all zero" = as_condensed(rep(0, 15), 6),
  "three values" = as_condensed(sample(3, 435, TRUE), 30),
  "slightly negative" = as_condensed(sample(c(-1e-16, 0, 0.25, 0.5), 105, TRUE), 15),
  "one pair" = as_condensed(2.5, 2)
)
for (name in names(given)) {
  source <- from_distances(name, given[[name]])
  record_trees(source, cuts = METHODS, cophenetic = METHODS)
  record_trees(source, members = sample(12, attr(source$d, "Size"), TRUE) / 4)
}

finish()
