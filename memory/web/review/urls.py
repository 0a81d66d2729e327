from django.urls import URLPattern, path

from memory.web.review import deciding, listing

in_both: list[URLPattern] = [
    path("review/", listing.tab, name="review"),
    path("review/count/", listing.count, name="review-count"),
    path("review/decide/<str:verdict>/", deciding.decide, name="review-decide"),
]
