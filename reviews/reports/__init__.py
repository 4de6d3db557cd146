"""What leaves the app as a document: monthly reports and exports."""
