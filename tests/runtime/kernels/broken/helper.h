// The mistake is on line 2.
int helper(void) { return missing_in_header; }
