"""View decorators for the Cache-Control header of stored content."""

from django.views.decorators.cache import cache_control

require_revalidation = cache_control(private=True, no_cache=True)
disable_caching = cache_control(no_store=True)
