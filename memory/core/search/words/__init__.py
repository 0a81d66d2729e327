"""Ranked keyword search, with no Django: `terms` analyses texts, and `ranking` scores them with BM25."""
