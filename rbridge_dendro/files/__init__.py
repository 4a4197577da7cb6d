"""Tables, distances, trees and cluster assignments in files."""
