"""`migrate PATH...`: joins the steps from the paths to the written and verified files."""
