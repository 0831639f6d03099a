# Simulates the responses in this folder, and writes what R's mirt makes of
# them to expected/. tests/src/mirt.rs holds thetabox to those values.
#
#   cd tests/mirt && Rscript make.R
suppressPackageStartupMessages(library(mirt))

scored_examinees <- 20

write_table <- function(table, path) {
  is_real <- vapply(table, is.double, logical(1))
  table[is_real] <- round(table[is_real], 5)
  write.csv(table, path, quote = FALSE, row.names = FALSE, na = "")
}

# Scores on one item with the given steps: the GPCM, or with one step the 2PL.
draw_item <- function(theta, slope, steps) {
  vapply(theta, function(ability) {
    weights <- exp(cumsum(c(0, slope * (ability - steps))))
    sample(length(weights), 1, prob = weights) - 1L
  }, integer(1))
}

# Each element of `steps` is one item. The first two examinees get the lowest
# and the highest total, where estimators differ most.
draw_test <- function(theta, steps, guessing = 0) {
  scores <- vapply(steps, function(item) {
    known <- draw_item(theta, rlnorm(1, 0.3, 0.25), item)
    guessed <- as.integer(runif(length(theta)) < guessing)
    c(0L, length(item), pmax(known, guessed)[-(1:2)])
  }, integer(length(theta)))
  colnames(scores) <- paste0("q", seq_along(steps))
  as.data.frame(scores)
}

write_responses <- function(name, ...) {
  table <- cbind(...)
  write_table(cbind(id = seq_len(nrow(table)), table), paste0(name, ".csv"))
}

# The grid and the tolerance are finer than mirt's defaults, so that the values
# are the maximum's and not those of wherever the search stopped.
calibrate <- function(fitter, ...) {
  fit <- fitter(
    ...,
    SE = TRUE, quadpts = 121, TOL = 1e-6, verbose = FALSE,
    technical = list(NCYCLES = 1000, theta_lim = c(-8, 8))
  )
  stopifnot(mirt::extract.mirt(fit, "converged"))
  fit
}

# One row for each item, under the headings of `thetabox items`.
parameters <- function(items) {
  items <- items[names(items) != "GroupPars"]
  columns <- c("a", "b", "b1", "b2", "b3", "g")
  rows <- lapply(items, function(item) {
    found <- match(columns, colnames(item))
    c(item["par", found], item["SE", found])
  })
  table <- data.frame(names(items), do.call(rbind, rows))
  headings <- sub("g", "c", columns)
  names(table) <- c("item", headings, paste0("se_", headings))
  table[colSums(!is.na(table)) > 0]
}

# For a GPCM item, mirt 1.46's IRTpars gives b1 a standard error that does not
# follow from its own covariance matrix, or none. This is the delta method for
# b1 = -d1 / a on that matrix.
with_first_step_errors <- function(table, fit) {
  covariance <- vcov(fit)
  slopes <- grep("^a1", rownames(covariance))
  table$b1 <- -coef(fit, simplify = TRUE)$items[, "d1"] / table$a
  table$se_b1 <- mapply(function(slope, a, b1) {
    rates <- -c(b1, 1) / a
    sqrt(drop(rates %*% covariance[slope + 0:1, slope + 0:1] %*% rates))
  }, slopes, table$a, table$b1)
  table[!names(table) %in% c("b", "se_b")]
}

scores <- function(fit) {
  table <- data.frame(id = seq_len(scored_examinees))
  patterns <- mirt::extract.mirt(fit, "data")[table$id, ]
  for (method in c("eap", "map", "wle")) {
    table[paste0(c("", "se_"), method)] <- mirt::fscores(
      fit,
      method = toupper(method), response.pattern = patterns,
      quadpts = 121, theta_lim = c(-8, 8)
    )[, c("F1", "SE_F1")]
  }
  table
}

# With guessing, two of mirt's definitions part from thetabox's. These are
# thetabox's, on mirt's parameters: the MAP's error from the expected
# information, and the root of Warm's equation with J = sum(P' P'' / (P Q)).
scores_with_guessing <- function(fit) {
  items <- data.frame(coef(fit, IRTpars = TRUE, simplify = TRUE)$items)
  warm <- function(theta, answers) {
    knows <- plogis(items$a * (theta - items$b))
    right <- items$g + (1 - items$g) * knows
    slope <- (1 - items$g) * items$a * knows * (1 - knows)
    bend <- slope * items$a * (1 - 2 * knows)
    weight <- slope / (right * (1 - right))
    correction <- sum(weight * bend) / (2 * sum(weight * slope))
    sum(weight * (answers - right)) + correction
  }
  table <- scores(fit)
  root <- function(answers) uniroot(warm, c(-4, 4), answers, tol = 1e-8)$root
  information <- mirt::testinfo(fit, matrix(table$map))
  data.frame(
    id = table$id, se_map = 1 / sqrt(information + 1),
    wle = apply(mirt::extract.mirt(fit, "data")[table$id, ], 1, root)
  )
}

write_expected <- function(name, part, table) {
  write_table(table, sprintf("expected/%s-%s.csv", name, part))
}

write_statistics <- function(name, part, values) {
  table <- data.frame(statistic = names(values), value = unname(values))
  write_expected(name, part, table)
}

one_population <- function(name, ...) {
  fit <- calibrate(mirt::mirt, ...)
  items <- coef(fit, IRTpars = TRUE, printSE = TRUE)
  write_statistics(name, "model", c(
    log_likelihood = mirt::extract.mirt(fit, "logLik"),
    ability_sd = sqrt(items$GroupPars["par", "COV_11"])
  ))
  table <- parameters(items)
  if (name == "gpcm") table <- with_first_step_errors(table, fit)
  write_expected(name, "items", table)
  write_expected(name, "scores", scores(fit))
  invisible(fit)
}

# On the scale of group a, which has mean 0 and SD 1.
two_groups <- function(name, responses, group) {
  same <- c(colnames(responses), "free_means", "free_var")
  fit <- calibrate(mirt::multipleGroup, responses, 1, group, invariance = same)
  items <- coef(fit, IRTpars = TRUE, printSE = TRUE)
  write_statistics(name, "model", c(
    log_likelihood = mirt::extract.mirt(fit, "logLik"),
    mean_of_b = items$b$GroupPars["par", "MEAN_1"],
    sd_of_b = sqrt(items$b$GroupPars["par", "COV_11"])
  ))
  write_expected(name, "items", parameters(items$a)[c("item", "a", "b")])
}

# itemfit raises the variance of any response to at least sqrt(0.00001), and
# thetabox does not. These are its formulas without that floor, checked against
# it on every item that stays above the floor.
mean_squares <- function(fit) {
  theta <- mirt::fscores(fit)
  responses <- mirt::extract.mirt(fit, "data")
  theirs <- as.matrix(mirt::itemfit(fit, "infit")[c("infit", "outfit")])
  t(sapply(seq_len(ncol(responses)), function(item) {
    chances <- mirt::probtrace(mirt::extract.item(fit, item), theta)
    points <- seq_len(ncol(chances)) - 1
    variance <- chances %*% points^2 - (chances %*% points)^2
    squares <- (responses[, item] - chances %*% points)^2
    plain <- c(
      infit = sum(squares) / sum(variance), outfit = mean(squares / variance)
    )
    is_floored <- min(variance) < sqrt(1e-5)
    stopifnot(is_floored || max(abs(plain - theirs[item, ])) < 1e-9)
    plain
  }))
}

# The ETS delta of group b against group a, matched by total score.
mantel_haenszel <- function(item, group, total) {
  test <- mantelhaen.test(table(group, factor(item, 1:0), total))
  width <- diff(log(test$conf.int))
  c(
    delta = -2.35 * log(test$estimate[[1]]),
    se = 2.35 * width / (2 * qnorm(0.975)), p = test$p.value
  )
}

diagnostics <- function(name, fit, responses, group) {
  classical <- mirt::itemstats(responses)
  s_x2 <- mirt::itemfit(fit, "S_X2")
  write_expected(name, "fit", data.frame(
    item = s_x2$item, mean_squares(fit),
    s_x2 = s_x2$S_X2, df = s_x2$df.S_X2, p = s_x2$p.S_X2,
    proportion_right = classical$itemstats$mean,
    item_rest = classical$itemstats$total.r_if_rm
  ))
  dif <- sapply(responses, mantel_haenszel, group, rowSums(responses))
  write_expected(name, "dif", data.frame(item = s_x2$item, t(dif)))

  eap <- mirt::fscores(fit, full.scores.SE = TRUE)
  q3 <- residuals(fit, "Q3", Theta = eap[, 1, drop = FALSE], verbose = FALSE)
  write_statistics(name, "test", c(
    alpha = classical$overall$alpha,
    reliability = mirt::empirical_rxx(eap)[[1]],
    marginal_reliability = mirt::marginal_rxx(fit),
    mean_q3 = mean(q3[lower.tri(q3)]),
    largest_q3 = max(q3[lower.tri(q3)]),
    eigenvalue = eigen(q3)$values[1]
  ))
}

set.seed(1, kind = "Mersenne-Twister", "Inversion", "Rejection")

group <- rep(c("a", "b"), c(240, 160))
theta <- c(rnorm(240, -0.2, 0.9), rnorm(160, 0.4, 1.1))
binary <- draw_test(theta, seq(-1.5, 1.5, length.out = 10))
write_responses("binary", group = group, binary)

# With fewer answers than these, a 3PL slope may have no finite estimate.
guessing <- draw_test(rnorm(600), seq(-1, 1, length.out = 10), guessing = 0.2)
write_responses("guessing", guessing)

steps <- list(c(-1.5, 0, 1), c(-1, 0.5, 0.2), c(0, 0.8, 1.6), c(-1, 1), 0.3)
partial <- draw_test(rnorm(300), steps)
write_responses("partial", partial)

# Two booklets of eight items share four, and one answer in twenty is missing.
booklet <- rep(c("a", "b"), 200)
theta <- rnorm(400, ifelse(booklet == "a", -0.3, 0.3))
booklets <- draw_test(theta, seq(-1.5, 1.5, length.out = 12))
booklets[booklet == "a", 9:12] <- NA
booklets[booklet == "b", 1:4] <- NA
booklets[matrix(runif(400 * 12) < 0.05, 400)] <- NA
write_responses("booklets", group = booklet, booklets)

dir.create("expected", showWarnings = FALSE)
one_population("rasch", binary, 1, "Rasch")
diagnostics("2pl", one_population("2pl", binary, 1, "2PL"), binary, group)
prior <- sprintf("F1 = 1-10\nPRIOR = (1-10, g, norm, %.9f, 0.5)", qlogis(0.2))
three_pl <- one_population("3pl", guessing, mirt.model(prior), "3PL")
write_expected("3pl", "scores-by-definition", scores_with_guessing(three_pl))
gpcm <- one_population("gpcm", partial, 1, "gpcm")
gpcm_fit <- data.frame(item = names(partial), mean_squares(gpcm))
write_expected("gpcm", "fit", gpcm_fit)
one_population("booklets", booklets, 1, "2PL")
two_groups("groups", binary, group)
two_groups("booklet-groups", booklets, booklet)

versions <- c(paste("mirt", packageVersion("mirt")), R.version.string)
writeLines(versions, "expected/versions.txt")
