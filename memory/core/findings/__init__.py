"""Problems that agents report, and the check of the rules that they quote."""
