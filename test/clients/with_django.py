"""Django's ORM, from 3.2 on."""

import django
from django.conf import settings
from django.db import connection, models

import scenario

settings.configure(
    DATABASES={"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "postgres"}},
    USE_TZ=True,
)
django.setup()


class InfinoIdField(models.Field):
    db_returning = True
    empty_strings_allowed = False

    def db_type(self, connection):
        return "infino_id"

    def pre_save(self, instance, add):
        value = super().pre_save(instance, add)
        return models.Func(function="gen_id", output_field=self) if value is None else value


class Order(models.Model):
    id = InfinoIdField(primary_key=True, editable=False)
    item = models.TextField()

    class Meta:
        app_label = "shop"
        db_table = "orders"


class Line(models.Model):
    id = InfinoIdField(primary_key=True, editable=False)
    order = models.ForeignKey(Order, on_delete=models.CASCADE)

    class Meta:
        app_label = "shop"


in_order = Order.objects.order_by("id").values_list("id", "item")
minted = models.Func("id", function="id_timestamp", output_field=models.DateTimeField())

ids = scenario.run(
    insert=lambda item: Order.objects.create(item=item).id,
    page_after=lambda last: list(
        (in_order if last is None else in_order.filter(id__gt=last))[:500]
    ),
    find=lambda key: Order.objects.get(id=key).item,
    find_any=lambda keys: in_order.filter(id__in=keys),
    minted_at=lambda time: in_order.alias(minted=minted).filter(minted__range=(time, time)),
)

# A table that Django creates, with a foreign key, filled in bulk and row by row.
with connection.schema_editor() as editor:
    editor.create_model(Line)
lines = Line.objects.bulk_create([Line(order_id=key) for key in ids[1:]])
lines.append(Line(order_id=ids[0]))
lines[-1].save()
lines[-1].save()
assert dict(Line.objects.values_list("id", "order_id")) == {
    line.id: line.order_id for line in lines
}
with connection.schema_editor() as editor:
    editor.delete_model(Line)
