"""Running as a GitHub Action: from the event to the summary, the threads and the check run."""
