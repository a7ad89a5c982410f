"""SQLAlchemy's ORM on its default driver: psycopg2 in 1.4, and psycopg 3 in 2.1."""

import sqlalchemy as sa
from sqlalchemy.orm import Session, declarative_base

import scenario

Base = declarative_base()


class InfinoId(sa.types.UserDefinedType):
    cache_ok = True

    def get_col_spec(self):
        return "infino_id"


class Order(Base):
    __tablename__ = "orders"
    id = sa.Column(InfinoId, primary_key=True, server_default=sa.func.gen_id())
    item = sa.Column(sa.Text)


class Line(Base):
    __tablename__ = "lines"
    id = sa.Column(InfinoId, primary_key=True, server_default=sa.func.gen_id())
    order_id = sa.Column(sa.ForeignKey(Order.id))


session = Session(sa.create_engine("postgresql://"))
in_order = sa.select(Order.id, Order.item).order_by(Order.id)


def insert(item):
    order = Order(item=item)
    session.add(order)
    session.flush()
    return order.id


def page_after(last):
    query = in_order if last is None else in_order.where(Order.id > last)
    return session.execute(query.limit(500)).all()


ids = scenario.run(
    insert=insert,
    page_after=page_after,
    find=lambda key: session.get(Order, key, populate_existing=True).item,
    find_any=lambda keys: session.execute(in_order.where(Order.id.in_(keys))).all(),
    minted_at=lambda time: session.execute(
        in_order.where(sa.func.id_timestamp(Order.id).between(time, time))
    ).all(),
)
session.commit()

# A table that SQLAlchemy creates, with a foreign key, filled in one flush and rolled back.
Line.__table__.create(session.connection())
lines = [Line(order_id=key) for key in ids]
session.add_all(lines)
session.flush()
assert dict(session.execute(sa.select(Line.id, Line.order_id)).all()) == {
    line.id: key for line, key in zip(lines, ids, strict=True)
}
session.close()
