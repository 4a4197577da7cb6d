# R's answers for tables that Python wrote: requests.csv has a row for each, and <row>.bin holds
# Minkowski's p, the table by column, and its members if it has any.

source("record.R")

# All distances are recorded for this many rows at most. Trees are always of the whole table.
MOST_ROWS <- 1000

requests <- read.csv("requests.csv", colClasses = c(name = "character"))
for (row in seq_len(nrow(requests))) {
  request <- requests[row, ]
  input <- file(paste0(row, ".bin"), "rb")
  p <- readBin(input, "double")
  x <- matrix(readBin(input, "double", request$rows * request$columns), request$rows)
  members <- if (request$weighted) readBin(input, "double", request$rows)
  close(input)

  measure <- function(name, x) from_table(name, x, request$metric, p, request$scaled)
  source <- measure(request$name, x)
  small <- nrow(x) <= MOST_ROWS
  if (request$scaled) record_scale(request$name, x)
  record_dist(if (small) source else measure(paste(request$name, "top"), head(x, MOST_ROWS)))
  methods <- strsplit(request$methods, " ")[[1]]
  record_trees(source, methods, members, cuts = methods, cophenetic = if (small) methods[1])
}
finish()
