# groups.R DATA COLUMN [WEIGHT] estimates groups with TAM, from DATA.csv,
# DATA-roster.csv and thetabox's DATA-items.csv, and prints them as JSON.
suppressMessages(library(TAM))
arguments <- commandArgs(trailingOnly = TRUE)
read_table <- function(ending) read.csv(paste0(arguments[1], ending, ".csv"))

items <- read_table("-items")
items <- items[!grepl("kept out", items$flags, ignore.case = TRUE), ]
answers <- read_table("")[items$item]
roster <- read_table("-roster")
group <- factor(roster[[arguments[2]]])
weight <- rep(1, nrow(roster))
if (length(arguments) > 2) weight <- roster[[arguments[3]]]

steps <- as.matrix(items[grep("^b[0-9]*$", names(items))]) * items$a
scores <- outer(items$a, 0:ncol(steps)) * cbind(1, !is.na(steps))
intercepts <- na.omit(as.vector(t(steps)))

# Each group has its own variance, unless the groups are too small for that.
has_variances <- nlevels(group) < 10
estimate <- function(control) {
  TAM::tam.mml(
    answers,
    B = array(scores, c(dim(scores), 1)),
    xsi.fixed = cbind(seq_along(intercepts), intercepts),
    Y = model.matrix(~group)[, -1, drop = FALSE],
    group = if (has_variances) as.integer(group),
    pweights = weight, beta.fixed = FALSE, verbose = FALSE, control = control
  )
}
seconds <- system.time(
  tam.pv(estimate(list()), nplausible = 10, verbose = FALSE)
)[["elapsed"]]
# TAM's default grid is its fastest, but too coarse for shares.
nodes <- seq(-5.95, 5.95, 0.1)
fit <- estimate(list(nodes = nodes))
posteriors <- fit$hwt / rowSums(fit$hwt)

describe <- function(level) {
  own <- group == level
  person <- fit$person[own, ]
  centre <- weighted.mean(person$EAP, weight[own])
  variance <- weighted.mean(
    (person$EAP - centre)^2 + person$SD.EAP^2, weight[own]
  )
  above <- function(cut) {
    weighted.mean(rowSums(posteriors[, nodes > cut])[own], weight[own])
  }
  reached <- vapply(c(-1, 0, 0.8), above, 0)
  sprintf(
    "\"%s\": {\"mean\": %f, \"sd\": %f, \"shares\": [%s]}",
    level, 500 + 100 * centre, 100 * sqrt(variance),
    toString(-diff(c(1, reached, 0)))
  )
}
groups <- toString(vapply(levels(group), describe, ""))
cat(sprintf("{\"seconds\": %f, \"groups\": {%s}}\n", seconds, groups))
