# Writes ca.csv from table.csv: run `Rscript ca.R` in this folder. Made with ca 0.71.1.
fit <- ca::ca(read.csv("table.csv", row.names = 1))
principal <- ca::cacoord(fit, type = "principal")
write.csv(rbind(principal$rows, principal$columns, singular_value = fit$sv), "ca.csv", quote = FALSE)
