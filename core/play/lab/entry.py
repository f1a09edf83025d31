"""Where a worker process begins. It must choose the compiled engine before anything has imported the plain one."""

from multiprocessing.connection import Connection

from outflank.core import compiled


def work(pipe: Connection) -> None:
    compiled.switch_on()
    from outflank.core.play.lab.worker import serve

    serve(pipe)
