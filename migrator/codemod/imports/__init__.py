"""What an import leads to, and which files a file reaches."""
