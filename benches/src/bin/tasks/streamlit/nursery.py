"""A plant nursery's stock, orders and help desk. Each result is logged to a file."""

import json
import random
import time
from collections.abc import Iterator
from pathlib import Path

import streamlit as st

HOUSES = ["Alpine", "Desert", "Orchard", "Tropical"]
QUERY_SECONDS = 0.5
WORD_SECONDS = 0.05


def log(name: str, **record: object) -> None:
    """Append a record to the log that the benchmark judges by."""
    with Path(f"{name}.jsonl").open("a", encoding="utf-8") as file:
        file.write(json.dumps(record) + "\n")


@st.cache_data(show_spinner="Counting plants")
def count_plants(house: str, *, seedlings: bool) -> int:
    """Stand in for a database query, whose result differs in each run."""
    time.sleep(QUERY_SECONDS)
    plants = random.randint(1000, 9999)
    log("counts", house=house, seedlings=seedlings, plants=plants)
    return plants


def stream(sentence: str) -> Iterator[str]:
    """Give a sentence word by word, as a language model does."""
    for word in sentence.split():
        time.sleep(WORD_SECONDS)
        yield f"{word} "


def show_stock() -> None:
    """Show a figure that depends on the filters."""
    house = st.selectbox("House", HOUSES)
    seedlings = st.checkbox("Count seedlings")
    plants = count_plants(house, seedlings=seedlings)
    scope = "with" if seedlings else "without"
    st.metric(f"{house} house, {scope} seedlings", f"{plants} plants")


def show_order_form() -> None:
    """Show a form with four kinds of field."""
    with st.form("order"):
        customer = st.text_input("Customer")
        trays = st.number_input("Trays", min_value=1, max_value=500)
        delivery = st.radio("Delivery", ["Pickup", "Courier"])
        remarks = st.text_area("Remarks")
        if st.form_submit_button("Place order"):
            log(
                "orders",
                customer=customer,
                trays=trays,
                delivery=delivery,
                remarks=remarks,
            )
            st.success(f"Order placed for {customer}")


def show_help_desk() -> None:
    """Show a chat whose answer ends with a ticket number."""
    if question := st.chat_input("Your question"):
        ticket = f"T-{random.randint(1000, 9999)}"
        log("tickets", question=question, ticket=ticket)
        st.chat_message("user").write(question)
        answer = (
            "Thank you for asking. A gardener will look into it and write back "
            f"within two working days. Your ticket is {ticket}. Goodbye."
        )
        st.chat_message("assistant").write_stream(stream(answer))


st.set_page_config(page_title="Nursery")
st.title("Nursery")
stock, orders, help_desk = st.tabs(["Stock", "Orders", "Help desk"])
with stock:
    show_stock()
with orders:
    show_order_form()
with help_desk:
    show_help_desk()
