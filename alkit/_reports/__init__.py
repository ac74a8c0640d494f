"""What the benchmark's report and the study's are made of."""
