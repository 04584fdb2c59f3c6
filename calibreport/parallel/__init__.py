"""Worker processes, the scheduler that shares work among them, and the progress bar."""
