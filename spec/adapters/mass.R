# R as an adapter:  discrim-ref check -- Rscript mass.R
#
# LDA and QDA are MASS's, KNN is class's, logistic regression of three or more classes is nnet's,
# naive Bayes is e1071's, and the rest is base R. Everything keeps its defaults, except that glm and
# multinom are solved to convergence, and that naiveBayes adds 1 to its counts. JSON is jsonlite's.

invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))

refusals <- c( # Part of an error's message, and the code that it amounts to.
  "infinite, NA or NaN values" = "bad-value",
  "no missing values are allowed" = "bad-value",
  "are different" = "bad-shape",
  "wrong number of variables" = "bad-shape",
  "dims of 'test' and 'train' differ" = "bad-shape",
  "must be a square matrix" = "bad-shape",
  "must be compatible with" = "bad-shape",
  "invalid 'prior'" = "bad-parameter",
  "'prior' is of incorrect length" = "bad-parameter",
  "must be at least 1" = "bad-parameter",
  "some group is too small" = "too-few-rows",
  "constant within groups" = "singular-covariance",
  "rank deficiency in group" = "singular-covariance",
  "leading minor" = "singular-covariance",
  "singular" = "singular-covariance"
)

unsupported <- function(reason) stop(errorCondition(reason, class = "unsupported"))
scalar <- jsonlite::unbox
need <- function(name) if (!requireNamespace(name, quietly = TRUE)) unsupported(paste("no", name))

# The arguments of lda or qda.
discriminant_arguments <- function(input, y) {
  priors <- input$params$priors
  if (is.list(priors)) {
    if (!setequal(names(priors), levels(y))) unsupported("priors have no names")
    priors <- unlist(priors[levels(y)])
  }
  method <- if (isFALSE(input$params$unbiased)) "mle" else "moment"
  c(list(input$X, y, method = method), if (!is.null(priors)) list(prior = priors))
}

discriminant <- function(op, input, y) {
  fit <- do.call(getExportedValue("MASS", op), discriminant_arguments(input, y))
  out <- list(classes = fit$lev, priors = fit$prior, means = fit$means)
  if (op == "lda") {
    out$axes <- t(fit$scaling)
    out$explained <- fit$svd^2 / sum(fit$svd^2)
  }
  # Each scaling S makes a covariance spherical, so that covariance is the inverse of S S'.
  unsphered <- function(S) crossprod(solve(as.matrix(S), tol = 0))
  if (op == "qda") out$covariances <- lapply(seq_along(fit$lev), \(k) unsphered(fit$scaling[, , k]))
  if (length(input$queries)) {
    answers <- predict(fit, input$queries)
    out$proba <- answers$posterior
    out$predict <- as.character(answers$class)
    if (op == "lda") out$projections <- t(answers$x)
  }
  out
}

logistic <- function(input, y) {
  if (isTRUE(input$params$ridge != 0)) unsupported("glm has no ridge")
  if (nlevels(y) > 2) return(multinomial(input, y))
  # A smaller epsilon would also change glm's test of rank, so take two more steps instead.
  rows <- data.frame(input$X, y)
  fit <- glm(y ~ ., binomial, rows)
  for (step in 1:2) fit <- update(fit, start = replace(coef(fit), is.na(coef(fit)), 0))
  out <- list(intercept = scalar(coef(fit)[[1]]), coef = coef(fit)[-1])
  out$loss <- scalar(deviance(fit) / 2)
  out$standard_errors <- sqrt(diag(vcov(fit)))
  if (length(input$queries)) {
    queries <- setNames(data.frame(input$queries), names(fit$model)[-1])
    q <- predict(fit, queries, type = "response")
    out$proba <- cbind(1 - q, q)
    out$predict <- levels(y)[1 + (q > 0.5)]
  }
  out
}

multinomial <- function(input, y) {
  need("nnet")
  rows <- data.frame(input$X, y)
  fit <- nnet::multinom(y ~ ., rows, maxit = 10000, reltol = 1e-16, abstol = 0, trace = FALSE)
  beta <- rbind(0, coef(fit))
  out <- list(intercept = beta[, 1], coef = unname(beta[, -1, drop = FALSE]))
  out$loss <- scalar(deviance(fit) / 2)
  if (length(input$queries)) {
    queries <- setNames(data.frame(input$queries), head(names(rows), -1))
    out$proba <- matrix(predict(fit, queries, type = "probs"), ncol = nlevels(y))
    out$predict <- as.character(predict(fit, queries))
  }
  out
}

least_squares <- function(input) {
  if (isTRUE(input$params$ridge != 0)) unsupported("lm has no ridge")
  rows <- data.frame(input$X, y = input$y)
  fit <- lm(y ~ ., rows)
  out <- list(intercept = scalar(coef(fit)[[1]]), coef = coef(fit)[-1])
  out$standard_errors <- sqrt(diag(vcov(fit)))
  if (length(input$queries)) {
    out$predict <- predict(fit, setNames(data.frame(input$queries), head(names(rows), -1)))
  }
  out
}

naive_bayes <- function(input, y) {
  need("e1071")
  if (!is.null(input$params$priors)) unsupported("naiveBayes takes no priors")
  # jsonlite makes text of a whole matrix if any column is text.
  rows <- type.convert(data.frame(rbind(input$X, if (length(input$queries)) input$queries)), as.is = TRUE)
  training <- seq_along(y)
  text <- vapply(rows, is.character, TRUE)
  rows[text] <- lapply(rows[text], \(column) factor(column, sort(unique(column[training]))))
  fit <- e1071::naiveBayes(rows[training, , drop = FALSE], y, laplace = 1)
  out <- list(classes = fit$levels, priors = as.vector(proportions(fit$apriori)))
  if (length(input$queries)) {
    out$proba <- predict(fit, rows[-training, , drop = FALSE], type = "raw")
    out$predict <- as.character(predict(fit, rows[-training, , drop = FALSE]))
  }
  out
}

neighbours <- function(input, y) {
  if (identical(input$params$weights, "distance")) unsupported("class::knn has no weights")
  if (isTRUE(input$params$standardize)) unsupported("class::knn does not scale")
  k <- if (is.null(input$params$k)) 5 else input$params$k
  list(predict = as.character(class::knn(input$X, input$queries, y, k)))
}

leave_one_out <- function(input, y) {
  if (!identical(input$folds, "loo") || !input$model %in% c("lda", "qda")) {
    unsupported("MASS cross-validates only by leaving one out")
  }
  arguments <- c(discriminant_arguments(input, y), CV = TRUE)
  fit <- do.call(getExportedValue("MASS", input$model), arguments)
  list(probabilities = fit$posterior, predictions = as.character(fit$class))
}

run <- function(op, input) {
  if (is.list(input$X)) unsupported("a matrix cannot be ragged or empty")
  y <- if (!is.null(input$y)) factor(input$y, sort(unique(input$y), method = "radix"))
  switch(op,
    lda = , qda = discriminant(op, input, y),
    logistic = logistic(input, y),
    linear = least_squares(input),
    "naive-bayes" = naive_bayes(input, y),
    knn = neighbours(input, y),
    "cross-validate" = leave_one_out(input, y),
    cholesky = list(L = t(chol(input$A))),
    triangular = with(input, list(forward = forwardsolve(L, b), backward = backsolve(t(L), b))),
    solve = list(x = solve(input$A, input$b)),
    inverse = list(inverse = solve(input$A)),
    determinant = list(determinant = scalar(det(input$A))),
    eigen = with(eigen(input$A, symmetric = TRUE), list(values = values, vectors = t(vectors))),
    normal = list(density = scalar(dnorm(input$x, input$mean, input$sd))),
    standardize = list(scaled = scale(input$X)),
    unsupported("not in these packages")
  )
}

answer <- function(request) {
  set.seed(1) # MASS and class settle ties at random.
  tryCatch(
    {
      out <- suppressWarnings(run(request$op, request$input))
      # A factor's levels are text, but labels go back as they came.
      labels <- intersect(names(out), c("classes", "predict", "predictions"))
      if (is.numeric(request$input$y)) out[labels] <- lapply(out[labels], as.numeric)
      wanted <- \(name) if (name %in% names(out)) out[[name]] else scalar("unsupported")
      list(output = sapply(request$want, wanted, simplify = FALSE))
    },
    unsupported = \(error) list(unsupported = scalar(conditionMessage(error))),
    error = function(error) {
      text <- conditionMessage(error)
      codes <- refusals[vapply(names(refusals), grepl, TRUE, text, fixed = TRUE)]
      if (length(codes)) list(error = scalar(codes[[1]])) else list(crash = scalar(text))
    }
  )
}

requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1))) {
  request <- jsonlite::fromJSON(line)
  reply <- c(list(id = scalar(request$id)), answer(request))
  writeLines(jsonlite::toJSON(reply, digits = I(17), na = "null"), useBytes = TRUE)
  flush(stdout())
}
