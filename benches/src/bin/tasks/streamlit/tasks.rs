//! The tasks in Streamlit, judged by the application's logs. Opening the page starts a new session.

use serde_json::json;

use super::last_record;
use crate::step::Target;
use crate::{Task, expect_equal};

pub const ALL: &[Task] = &[FILTER, ORDER, CHAT];

const FILTER: Task = Task {
    name: "streamlit-filter",
    path: "/",
    prompt: r#"Choose the House "Orchard", and tick "Count seedlings".
        How many plants are shown for "Orchard house, with seedlings"?"#,
    script: |agent| {
        agent.wait_for("plants");
        let [house] = agent.find([("combobox", "House")])?;
        agent.choose(&house, "Orchard");
        agent.check(&Target::text("Count seedlings"));
        agent.wait_for("Orchard house, with seedlings");
        agent.answer("plants", r"(?m)(?:^|: )(\d{4}) plants$").map(Some)
    },
    check: |server, answer| {
        let plants = answer.ok_or("there is no answer")?.parse::<u32>()?;
        expect_equal(
            json!({"house": "Orchard", "seedlings": true, "plants": plants}),
            last_record(server, "counts")?,
        )
    },
};

const ORDER: Task = Task {
    name: "streamlit-order",
    path: "/",
    prompt: r#"Under "Orders", place an order of 12 trays for the customer "Hill Farm", by "Courier", with the
        remarks "Ring twice." It should say "Order placed"."#,
    script: |agent| {
        agent.wait_for("Orders");
        agent.click(&Target::text("Orders"));
        let [customer, trays, remarks, place] = agent.find([
            ("textbox", "Customer"),
            ("spinbutton", "Trays"),
            ("textbox", "Remarks"),
            ("button", "Place order"),
        ])?;
        agent.fill(&customer, "Hill Farm");
        agent.fill(&trays, "12");
        agent.fill(&remarks, "Ring twice.");
        agent.check(&Target::text("Courier"));
        agent.click(&place);
        agent.wait_for("Order placed");
        Ok(None)
    },
    check: |server, _| {
        let order =
            json!({"customer": "Hill Farm", "trays": 12, "delivery": "Courier", "remarks": "Ring twice."});
        expect_equal(last_record(server, "orders")?, order)
    },
};

const CHAT: Task = Task {
    name: "streamlit-chat",
    path: "/",
    prompt: r#"Put the question "Is basil hardy?" to the "Help desk". Its answer ends with "Goodbye".
        Which ticket does it give?"#,
    script: |agent| {
        agent.wait_for("Help desk");
        agent.click(&Target::text("Help desk"));
        let [question] = agent.find([("textbox", "Your question")])?;
        agent.submit(&question, "Is basil hardy?");
        agent.wait_for("Goodbye");
        agent.answer("ticket", r"(T-\d{4})").map(Some)
    },
    check: |server, answer| {
        expect_equal(
            json!({"question": "Is basil hardy?", "ticket": answer}),
            last_record(server, "tickets")?,
        )
    },
};
