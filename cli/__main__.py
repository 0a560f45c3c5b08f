"""`python -m ruflo.cli`, which works whatever else is called `ruflo` on the PATH."""

from .launch import main

main()
