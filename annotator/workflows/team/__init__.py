"""Teams on many machines: packets and servers."""
