//! A small shop: signing in, a catalogue over two pages, a price list to download, and orders.

use pagehand_testing::{Request, Response, Site};

const STYLE: &str = "<style>body{font:16px/1.5 system-ui,sans-serif;margin:0;color:#222}\
    header{background:#17493b;color:#fff;padding:16px 48px;font-weight:600;font-size:20px}main{padding:8px 48px}\
    table{border-collapse:collapse;width:100%;margin:16px 0}td,th{padding:10px;border-bottom:1px solid #ddd;text-align:left}\
    input,button{font:inherit;padding:6px 14px;border:1px solid #999;border-radius:6px;margin-right:12px}\
    button{background:#17493b;color:#fff;border:0}a{color:#17493b;margin-right:16px}</style>";
/// The kind, the name and the price of each product, two to a page.
const PRODUCTS: [(&str, &str, f64); 4] = [
    ("Green", "Sencha", 7.5),
    ("Green", "Gyokuro", 19.0),
    ("Black", "Assam", 5.25),
    ("Black", "Keemun", 8.0),
];

/// Serves the shop, and gives the address of its catalogue. A user's password is `NAME-loves-tea`.
pub fn serve(site: &Site) -> String {
    site.route("/in", |request| {
        let user =
            request.body.strip_prefix("user=").and_then(|rest| rest.split('&').next()).unwrap_or_default();
        match request.body == format!("user={user}&password={user}-loves-tea") {
            true => Response::redirect("/").header("Set-Cookie", &format!("user={user}; HttpOnly")),
            false => page("<p>Wrong password."),
        }
    });
    site.route("/order", |request| {
        page(&format!("<h1>Thank you</h1><p>Ordered: <b id=order>{}</b>", request.body))
    });
    site.route("/prices.csv", |_| {
        let lines = PRODUCTS.map(|(_, name, price)| format!("{name},{price}\n"));
        Response::of("text/csv", lines.concat()).header("Content-Disposition", "attachment")
    });
    site.route("/", catalogue)
}

fn catalogue(request: &Request) -> Response {
    let Some(user) = request.headers.get("cookie").and_then(|cookie| cookie.strip_prefix("user=")) else {
        return page(
            "<h1>Sign in</h1><form method=post action=/in><label>User <input name=user></label>\
             <label>Password <input name=password type=password></label><button>Sign in</button></form>",
        );
    };
    let is_last = request.query.contains_key("page");
    let products = &PRODUCTS[if is_last { 2..4 } else { 0..2 }];
    let mut html = format!("<h1>Hello, {user}</h1><table><tr><th>Kind<th>Tea<th>Price<th>");
    for (index, (kind, name, price)) in products.iter().enumerate() {
        let kind = if index == 0 { format!("<td rowspan=2>{kind}") } else { String::new() };
        html += &format!(
            "<tr>{kind}<td><a class=tea data-sku=T-{name} href=/tea/{name}>{name}</a><td>{price:.2}\
             <td><form method=post action=/order><button name=tea value={name}>Order {name}</button></form>"
        );
    }
    html += if is_last { "</table>" } else { "</table><a rel=next href=/?page=2>Next</a>" };
    page(&(html + "<a href=/prices.csv>Price list</a>"))
}

fn page(main: &str) -> Response {
    Response::page(format!(
        "<title>Leaf and Kettle</title>{STYLE}<header>Leaf and Kettle</header><main>{main}</main>"
    ))
}
