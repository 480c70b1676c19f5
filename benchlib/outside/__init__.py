"""Tasks in other people's formats, and the Docker pods that run them. See docs/outside-tasks.md."""
