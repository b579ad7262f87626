"""A small web on this machine: pages, and search services that speak their real formats."""

from html import escape

from tests.servers.loopback import Server


def page_html(title, text, head=""):
    """A page with a menu and a footer around `text`, one paragraph for each line."""
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.split("\n"))
    return (
        f"<!doctype html><html><head><title>{escape(title)}</title>{head}</head><body>"
        '<nav><a href="/">Home</a> <a href="/shop">Shop</a></nav>'
        f"<article>{paragraphs}</article><footer>All rights reserved.</footer></body></html>"
    )


def search_routes(urls):
    """SearXNG, Tavily, Brave and OpenAlex on one server. `urls` is a list, or a function of the query."""
    find = urls if callable(urls) else lambda query: urls

    def results(query, start, count):
        found = find(query)[start : start + count]
        return [{"url": url, "title": "A result", "content": "A machine's summary."} for url in found]

    def searxng_or_tavily(request):
        if request.method == "POST":
            return {"results": results(request.json()["query"], 0, request.json()["max_results"])}
        start = 20 * (int(request.query.get("pageno", 1)) - 1)
        return {"results": results(request.query["q"], start, 20), "unresponsive_engines": []}

    def brave(request):
        query, count = request.query["q"], int(request.query["count"])
        start = count * int(request.query["offset"])
        web = {"web": {"results": found}} if (found := results(query, start, count)) else {}
        return {
            "type": "search",
            "query": {"more_results_available": start + count < len(find(query))},
            **web,
        }

    def openalex(request):
        found = results(request.query["search"], 0, int(request.query["per-page"]))
        return {"results": [{"title": "A work", "open_access": {"oa_url": each["url"]}} for each in found]}

    return {"/search": searxng_or_tavily, "/res/v1/web/search": brave, "/works": openalex}


def search_settings(server):
    """Settings that send every search service's requests to `server`."""
    return dict.fromkeys(("search_url", "tavily_url", "brave_url", "openalex_url"), server.url)


class LocalWeb:
    """Serves `pages` ({path: HTML}), and finds them all in any search.

    Give `settings` to `load_settings`, or `variables` to a command. Set the wiki to a local one too.
    """

    def __init__(self, pages):
        self.pages = Server(pages)
        self.urls = [self.pages.url + path for path in pages]
        self.search = Server(search_routes(self.urls))
        self.settings = {**search_settings(self.search), "local_hosts": self.pages.host}
        self.variables = {f"WIKIGLEAN_{name.upper()}": value for name, value in self.settings.items()}

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.pages.close()
        self.search.close()
