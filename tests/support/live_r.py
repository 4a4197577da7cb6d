"""Running a real R from the tests of the bridge."""

import subprocess

from rbridge_dendro.parity.cases import fixtures_folder

FIXTURES = fixtures_folder() / "bridge"

# `same` names the first elements that differ; `uncalled` drops what only R's own calls can give.
PRELUDE = """
same <- function(ours, theirs) {
  stopifnot(length(ours) == length(theirs), length(ours) > 0)
  wrong <- which(!mapply(identical, ours, theirs))
  if (length(wrong)) stop("not identical: ", toString(c(wrong, names(theirs)[wrong])))
}
uncalled <- function(x) {
  if (is.list(x)) x[intersect(names(x), c("call", "diss"))] <- list(NULL)
  `attr<-`(x, "call", NULL)
}
"""


def run_r(code, folder):
    """Run R code in a folder, fail if it does, and return what it printed."""
    (folder / "script.R").write_text(PRELUDE + code, encoding="utf-8")
    done = subprocess.run(["Rscript", "script.R"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
