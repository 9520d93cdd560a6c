"""The table `model_spend`: what each model has cost on each local day, in US dollars."""

import time

from engine.store.rows import Db


def today(db: Db) -> dict[str, float]:
    sql = "SELECT model, dollars FROM model_spend WHERE day = ?"
    return dict(db.execute(sql, (time.strftime("%Y-%m-%d"),)))


def add(db: Db, model: str, dollars: float) -> None:
    db.execute(
        "INSERT INTO model_spend VALUES (?, ?, ?)"
        " ON CONFLICT DO UPDATE SET dollars = dollars + excluded.dollars",
        (time.strftime("%Y-%m-%d"), model, dollars),
    )
