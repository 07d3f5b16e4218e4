"""An invented world, served on loopback as the real providers would serve it."""

from kyb_local.demo.companies import DEMO_REQUESTS, DEMO_WORLD
from kyb_local.demo.server import Providers, serve
from kyb_local.demo.world import Article, Banned, Firm, Listed, Person, Post, Stake, World

__all__ = [
    "DEMO_REQUESTS",
    "DEMO_WORLD",
    "Article",
    "Banned",
    "Firm",
    "Listed",
    "Person",
    "Post",
    "Providers",
    "Stake",
    "World",
    "serve",
]
