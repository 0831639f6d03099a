# Simulates three groups, and writes what R's TAM makes of them to expected/.
# tests/src/results/groups.rs holds thetabox to those values.
#
#   cd tests/mirt && Rscript groups.R
suppressPackageStartupMessages(library(TAM))
set.seed(19)

write_table <- function(table, path) {
  write.csv(table, path, quote = FALSE, row.names = FALSE)
}

items <- data.frame(
  item = paste0("q", 1:16),
  a = round(rlnorm(16, 0.3, 0.25), 2),
  b = round(seq(-1.8, 1.8, length.out = 16), 2)
)
school <- rep(1:3, c(900, 700, 500))
theta <- rnorm(
  length(school), c(-0.5, 0.1, 0.8)[school], c(1, 0.8, 0.9)[school]
)
weight <- round(exp(rnorm(length(school), 0.3 * theta, 0.2)), 1)
chances <- plogis(t(items$a * t(outer(theta, items$b, "-"))))
answers <- (runif(length(chances)) < chances) + 0
colnames(answers) <- items$item

fit <- tam.mml(
  answers,
  B = array(c(0 * items$a, items$a), c(16, 2, 1)),
  xsi.fixed = cbind(1:16, items$a * items$b),
  Y = model.matrix(~ factor(school))[, -1], group = school,
  pweights = weight, beta.fixed = FALSE, verbose = FALSE,
  control = list(conv = 1e-7, convD = 1e-7, nodes = seq(-6, 6, 0.2))
)
expected <- data.frame(
  school = 1:3,
  mean = round(fit$beta[1] + c(0, fit$beta[-1]), 4),
  sd = round(sqrt(unique(as.vector(fit$variance))), 4)
)
write_table(items, "groups-items.csv")
write_table(
  cbind(id = seq_along(school), school, weight, answers), "groups.csv"
)
write_table(expected, "expected/groups.csv")
