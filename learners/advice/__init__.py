"""Which files a task is likely to change, from the files that earlier tasks changed."""
