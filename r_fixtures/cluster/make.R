# Records agnes() and diana() of the cluster package, mostly on tied distances.
suppressPackageStartupMessages({
  library(cluster)
  library(jsonlite)
})
set.seed(1990)

draw <- function(values, n, width) matrix(sample(values, n * width, TRUE), n)
data <- list(
  usarrests_scaled = dist(scale(USArrests)),
  eurodist = eurodist,
  grid = dist(expand.grid(1:4, 1:4), "manhattan"),
  all_equal = as.dist(matrix(0.7, 9, 9)),
  all_zero = dist(rep(1, 5)),
  two = dist(c(0, 3)),
  chain = dist(cumsum(1:15))
)
for (i in 1:4) {
  n <- c(8, 15, 26, 40)[i]
  data[[paste0("likert_", n)]] <- dist(draw(5, n, 4), "manhattan")
  data[[paste0("binary_", n)]] <- dist(draw(0:1, n, 5))
  data[[paste0("one_decimal_", n)]] <- round(dist(matrix(rnorm(2 * n), n)), 1)
  data[[paste0("not_metric_", n)]] <- as.dist(draw(1:6 / 10, n, n))
}
methods <- list(
  list("average"), list("single"), list("complete"), list("ward"), list("weighted"),
  list("flexible", 0.625), list("flexible", 0.3), list("flexible", c(0.6, 0.7, -0.3)),
  list("flexible", c(0.4, 0.4, 0.1, 0.15)), list("gaverage"), list("gaverage", 0.3),
  list("gaverage", c(1.1, 1.3, -0.2)), list("gaverage", c(0.9, 0.8, 0.1, 0.2))
)

# As text, since jsonlite writes at most 15 digits of a number.
exact <- function(x) I(sprintf("%.17g", x))
fields <- function(tree, coefficient) {
  list(merge = tree$merge, order = tree$order, height = exact(tree$height),
       hclust_height = exact(as.hclust(tree)$height),
       from_first = exact(cophenetic(tree)[seq_along(tree$height)]),
       coefficient = exact(coefficient))
}
cases <- list()
for (name in names(data)) {
  for (m in methods) {
    tree <- if (length(m) == 1) agnes(data[[name]], method = m[[1]])
            else agnes(data[[name]], method = m[[1]], par.method = m[[2]])
    call <- list(name = "agnes", data = name, method = m[[1]], par_method = I(unlist(m[-1]) + 0))
    cases <- c(cases, list(c(call, fields(tree, tree$ac))))
  }
  tree <- diana(data[[name]])
  cases <- c(cases, list(c(list(name = "diana", data = name), fields(tree, tree$dc))))
}

write_json(list(data = lapply(data, exact), cases = cases), "cases.json",
           auto_unbox = TRUE, digits = NA)
write_json(list(source = paste("R", getRversion()), platform = R.version$platform,
                cases = length(cases),
                packages = sapply(c("cluster", "jsonlite"), packageDescription, fields = "Version",
                                  simplify = FALSE)),
           "manifest.json", auto_unbox = TRUE, pretty = TRUE)
