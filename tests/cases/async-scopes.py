# Trap: async for, async with and async comprehensions bind like the plain ones.
import asyncio
import contextlib


async def count(n, /):
    for i in range(n):
        yield i


async def main():
    i = 3
    async with contextlib.nullcontext((1, 2)) as (a, b):
        t = [i * b async for i in count(i)]
    async for u in count(a):
        t.append(u)
    print(t, i)


asyncio.run(main())
