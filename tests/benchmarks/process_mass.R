# A whole process as a user of R would write it: JOB CSV TARGET FOLDS.
args <- commandArgs(trailingOnly = TRUE)
table <- read.csv(args[2], stringsAsFactors = TRUE)
y <- table[[args[3]]]
X <- data.matrix(table[names(table) != args[3]])
folds <- scan(args[4], quiet = TRUE)

accuracy <- function(classify) {
  mean(sapply(unique(folds), function(f) {
    held <- folds == f
    mean(classify(X[!held, , drop = FALSE], y[!held], X[held, , drop = FALSE]) == y[held])
  }))
}

means <- if (args[1] == "cv") {
  library(MASS)
  accuracy(function(train, labels, test) predict(lda(train, labels), test)$class)
} else {
  library(class)
  sapply(1:30, function(k) accuracy(function(train, labels, test) knn(train, test, labels, k)))
}
cat("[", paste(format(means, digits = 15), collapse = ", "), "]\n")
