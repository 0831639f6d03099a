# groups-data.R ECPE FOLDER writes real answers and their rosters for
# `benches/run groups`. TIMSS 2011 comes from the package CDM, which TAM brings.
arguments <- commandArgs(trailingOnly = TRUE)

write_table <- function(table, name) {
  path <- file.path(arguments[2], paste0(name, ".csv"))
  numbered <- cbind(id = seq_len(nrow(table)), table)
  write.csv(numbered, path, row.names = FALSE, quote = FALSE, na = "")
}

ecpe <- read.csv(arguments[1])[-1]
write_table(ecpe[1:20], "ecpe")
band <- cut(rowSums(ecpe[21:28]), c(-1, 4, 6, 8), c("low", "middle", "high"))
write_table(data.frame(band), "ecpe-roster")

data("data.timss11.G4.AUT", package = "CDM")
pupils <- data.timss11.G4.AUT$data
items <- pupils[grep("^M[0-9]", names(pupils))]
sat <- rowSums(!is.na(items)) > 0
write_table(items[sat, ], "timss")
roster <- data.frame(
  sex = ifelse(pupils$female == 1, "girl", "boy"),
  books = ifelse(pupils$ASBG04 %in% 1:5, pupils$ASBG04, "unknown"),
  school = pupils$IDSCHOOL,
  weight = pupils$TOTWGT
)
write_table(roster[sat, ], "timss-roster")
