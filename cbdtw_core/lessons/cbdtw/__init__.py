"""The lesson on why CbDTW joins the two."""
