"""A TCP relay on loopback that can fall silent without closing anything."""

import asyncio
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self._target, self._cuts, self._writers = port, 0, []
        self._is_silent, self._loop = False, asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()
        starting = asyncio.start_server(self._serve, "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(starting, self._loop).result()
        self.address = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}/"

    def fall_silent(self):
        """The open connections pass nothing ever again, nor do those made before `recover`."""
        self._cuts, self._is_silent = self._cuts + 1, True

    def recover(self):
        self._cuts, self._is_silent = self._cuts + 1, False

    async def _serve(self, *near):
        far, cuts = await asyncio.open_connection("127.0.0.1", self._target), self._cuts
        self._writers += [near[1], far[1]]

        async def copy(reader, writer):
            with suppress(ConnectionError):
                while data := await reader.read(1 << 16):
                    if cuts == self._cuts and not self._is_silent:
                        writer.write(data)
            if cuts == self._cuts and not self._is_silent:
                writer.close()

        await asyncio.gather(copy(near[0], far[1]), copy(far[0], near[1]))

    async def _stop(self):
        self._server.close()
        for writer in self._writers:
            writer.transport.abort()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

    def close(self):
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
