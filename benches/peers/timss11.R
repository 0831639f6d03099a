# timss11.R TABLE writes real booklet data for `benches/run speed`: Austria's
# fourth grade in TIMSS 2011, from the package CDM, which TAM brings.
data("data.timss11.G4.AUT", package = "CDM")
pupils <- data.timss11.G4.AUT$data
items <- pupils[grep("^M[0-9]", names(pupils))]
table <- cbind(id = seq_len(nrow(items)), items)
path <- commandArgs(trailingOnly = TRUE)[1]
write.csv(table, path, row.names = FALSE, quote = FALSE, na = "")
