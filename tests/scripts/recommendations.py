from sklearn.neighbors import NearestNeighbors

films = ["Dunes", "Dunes II", "Weddings", "More Weddings", "Orbit"]
ratings = [[5, 4, 0, 1], [4, 5, 1, 0], [0, 1, 5, 4], [1, 0, 4, 5], [4, 3, 2, 2]]
index = NearestNeighbors(n_neighbors=3, metric="cosine", algorithm="brute", n_jobs=-1).fit(ratings)

distances, found = index.kneighbors([ratings[2]])
assert [films[i] for i in found[0]] == ["Weddings", "More Weddings", "Orbit"]
assert distances[0][0] < 1e-6
assert [row[0] for row in index.kneighbors(n_neighbors=1, return_distance=False)][2:4] == [3, 2]
