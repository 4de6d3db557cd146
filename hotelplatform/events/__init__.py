"""What has happened in an organisation, as a feed and as webhooks."""
