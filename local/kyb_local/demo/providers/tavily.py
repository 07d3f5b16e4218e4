from kyb_local.demo.wire import Received, Response
from kyb_local.demo.world import World, days_ago, mentions


def answer(world: World, request: Received) -> Response:
    if not request.headers.get("authorization", "").startswith("Bearer "):
        return Response({"detail": {"error": "No key was sent"}}, 401)
    if request.path == "/extract":
        return _extract(world, request.body["urls"])
    query = request.body["query"]
    results = [
        {
            "url": article.url,
            "title": article.title,
            "content": article.text,
            "score": 0.9,
            "published_date": days_ago(article.days_ago),
        }
        for article in world.articles
        if mentions(query, article.about)
    ]
    return Response(
        {"query": query, "answer": None, "results": results[: request.body.get("max_results", 5)]}
    )


def _extract(world: World, urls: list[str]) -> Response:
    results = [{"url": url, "raw_content": world.websites[url]} for url in urls if url in world.websites]
    failed = [{"url": url, "error": "Failed to fetch url"} for url in urls if url not in world.websites]
    return Response({"results": results, "failed_results": failed})
