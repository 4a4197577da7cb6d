# Writes tables and distances as R writes them, and records what R reads from them.
library(jsonlite)
set.seed(7)
exact <- function(x) sprintf("%.17g", x)
cases <- list()
record <- function(file, reader, values, labels) {
  cases[[length(cases) + 1]] <<-
    list(file = file, reader = reader, values = I(exact(values)), labels = labels)
}

x <- data.frame(matrix(rnorm(24) * 100, 8), count = rpois(8, 9))
rownames(x) <- c("NA", "007", "Sao Paulo", "a,b;c", 'the "big" one', "1e3", "it's", "TRUE")
x[2, 3] <- NA
table_case <- function(file, table, labels = rownames(x)) {
  record(file, "read_table", as.matrix(table), labels)
}
write.csv(x, "write.csv.csv")
table_case("write.csv.csv", read.csv("write.csv.csv")[-1])
write.csv2(x, "write.csv2.csv")
table_case("write.csv2.csv", read.csv2("write.csv2.csv")[-1])
write.csv(x, "no_row_names.csv", row.names = FALSE, na = "")
table_case("no_row_names.csv", read.csv("no_row_names.csv"), NULL)
write.table(x, "write.table.txt")
table_case("write.table.txt", read.table("write.table.txt", na.strings = "NA", skip = 1)[-1])
write.table(x, "tabs.txt", sep = "\t", quote = FALSE)
table_case("tabs.txt", read.delim("tabs.txt", header = FALSE, skip = 1, quote = "")[-1])
write.table(x, "decimal_commas.txt", dec = ",")
table_case("decimal_commas.txt", read.table("decimal_commas.txt", dec = ",", skip = 1)[-1])
writeLines(capture.output(print(USArrests)), "printed.txt")
table_case("printed.txt", USArrests, rownames(USArrests))

formats <- c("%.6f", "%.8f", "%.12g", "%.15g", "%.16g", "%.17g", "%.18e", "%.25f", "%.40g")
texts <- sapply(formats, function(format) sprintf(format, rnorm(500) * 10^sample(-6:6, 500, TRUE)))
texts <- cbind(texts, sprintf("%.9g", rnorm(500) * 10^sample(-280:300, 500, TRUE)))
# R reads each of these one bit away from the nearest double.
texts <- rbind(texts, c("-55.592333", "105.351661", "-120.768459", "-202.181832", "-130.67183335",
                        "-38.79726827", "46.78283068", "-0.534235044328566", "-1.11259e-27", "-6.90504e+28"))
write.table(texts, "numbers.csv", sep = ",", quote = FALSE, row.names = FALSE, col.names = FALSE)
table_case("numbers.csv", read.csv("numbers.csv", header = FALSE), NULL)

d <- dist(USArrests[1:6, ])
written <- as.numeric(as.character(d))
lower <- upper <- as.matrix(d)
lower[upper.tri(lower, diag = TRUE)] <- NA
upper[lower.tri(upper)] <- NA
write.csv(as.matrix(d), "square.csv")
write.table(as.matrix(d), "square.txt")
write.csv2(lower, "lower.csv", na = "")
write.csv(upper, "upper.csv")
for (file in c("square.csv", "square.txt", "lower.csv", "upper.csv")) {
  record(file, "read_dist", written, labels(d))
}
write.table(as.matrix(dist(unname(as.matrix(USArrests[1:6, ])))), "numbered.txt")
record("numbered.txt", "read_dist", written, as.character(1:6))
writeLines(capture.output(print(round(d, 2))), "printed_dist.txt")
record("printed_dist.txt", "read_dist", round(d, 2), labels(d))

write_json(cases, "cases.json", auto_unbox = TRUE, null = "null")
write_json(list(source = paste("R", getRversion()), platform = R.version$platform,
                cases = length(cases), packages = list(jsonlite = format(packageVersion("jsonlite")))),
           "manifest.json", auto_unbox = TRUE, pretty = TRUE)
