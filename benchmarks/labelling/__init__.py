"""The labellers: their speed, their exactness, and the quality of their labels."""
