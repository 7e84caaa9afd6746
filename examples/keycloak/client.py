"""Signs in through the browser, then runs the given SQL once in each generation of the protocol."""
import asyncio, sys
from urllib.parse import parse_qsl, urlsplit
import httpx2
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientInformationFull, OAuthClientMetadata

URL = "http://127.0.0.1:8000/mcp"
APP = OAuthClientInformationFull(client_id="agent", token_endpoint_auth_method="none", redirect_uris=["http://127.0.0.1:8765/"])

class Memory:
    tokens = None
    async def get_tokens(self): return self.tokens
    async def set_tokens(self, tokens): self.tokens = tokens
    async def get_client_info(self): return APP

async def show(url): print("Sign in at", url, flush=True)

async def read():
    query = dict(parse_qsl(urlsplit(input("Paste the address that the browser ends at: ")).query))
    return AuthorizationCodeResult(code=query["code"], state=query["state"], iss=query["iss"])

async def main():
    auth = OAuthClientProvider(URL, OAuthClientMetadata(redirect_uris=APP.redirect_uris), Memory(), show, read)
    async with httpx2.AsyncClient(auth=auth) as http:
        for mode in ("auto", "legacy"):
            async with Client(streamable_http_client(URL, http_client=http), mode=mode) as client:
                result = await client.call_tool("run_query", {"sql": sys.argv[1]})
                print(client.protocol_version, result.structured_content.get("rows"))

asyncio.run(main())
