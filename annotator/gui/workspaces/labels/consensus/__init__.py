"""Consensus: the lead rules on disputed labels, and sees how far people agree."""
