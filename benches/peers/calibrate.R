# The R side of `benches/run speed`. calibrate.R PACKAGE MODEL TABLE prints
# the time and fit as JSON.
arguments <- commandArgs(trailingOnly = TRUE)
model <- arguments[2]
data <- read.csv(arguments[3], row.names = 1)
group <- data$group
data$group <- NULL

fit_mirt <- function() {
  fit <- if (model == "groups") {
    same <- c(colnames(data), "free_means", "free_var")
    mirt::multipleGroup(data, 1, group, invariance = same, verbose = FALSE)
  } else {
    type <- c("2pl" = "2PL", "3pl" = "3PL", gpcm = "gpcm")[[model]]
    mirt::mirt(data, 1, type, verbose = FALSE)
  }
  mirt::extract.mirt(fit, "logLik")
}

fit_tam <- function() {
  control <- list(nodes = seq(-6, 6, length.out = 61), progress = FALSE)
  type <- if (model == "gpcm") "GPCM" else "2PL"
  fit <- TAM::tam.mml.2pl(
    data,
    group = group, irtmodel = type, control = control, verbose = FALSE
  )
  -fit$deviance / 2
}

invisible(loadNamespace(arguments[1]))
fit <- if (arguments[1] == "mirt") fit_mirt else fit_tam
seconds <- system.time(log_likelihood <- fit())[["elapsed"]]
cat(sprintf('{"seconds": %f, "log_likelihood": %f}\n', seconds, log_likelihood))
