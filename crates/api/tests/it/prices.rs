//! Tables of prices.

use whatif_api::prices::Prices;

#[test]
fn prices_are_read_as_people_save_them() {
    for text in [
        "m5.large,0.096\nc5.xlarge,0.17",
        "\u{feff}instance_type,hourly_price\r\nm5.large,0.096\r\n\r\nc5.xlarge,0.17\r\n,\r\n",
        "sep=;\nType;Price (EUR)\nm5.large;0,096 €\nc5.xlarge;0,17 €\n",
        "Name,API Name,Memory,Monthly cost,On Demand\n\"M5, large\",m5.large,8 GiB,$70,$0.0960 hourly\n\
             C5,c5.xlarge,8 GiB,$124,$0.17 hourly\nMac,mac1.metal,32 GiB,,unavailable",
        "# on demand\nM5.Large\t0.096\nc5.xlarge\t0.17\n",
        "Prices: March\nFrom the console, by hand\n\ntype;price\nm5.large;0,096\nc5.xlarge;0,17\n;0,266\n",
        "price,type\n0.096,m5.large\n0.17,c5.xlarge",
        "---\n# on demand\nm5.large: 0.096\nc5.xlarge: \"$0.17\"\n",
        "- instanceType: m5.large\n  hourly: 0.096\n- {type: c5.xlarge, price: 0.17}",
        r#"{"m5.large": 0.096, "c5.xlarge": 0.17}"#,
        r#"[{"instance_type": "m5.large", "cost": "0.096"}, {"instance_type": "c5.xlarge", "cost": 0.17}]"#,
    ] {
        let prices = Prices::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        let hourly = ["c5.xlarge", "m5.large", "mac1.metal", ""].map(|name| prices.hourly(name));
        assert_eq!(hourly, [Some(0.17), Some(0.096), None, None], "{text}");
    }
    assert_eq!(Prices::parse("a;1,5 €").unwrap().currency(), Some("€"));
    for (text, hourly) in [("4,608", 4.608), ("1\u{a0}234,5", 1234.5), ("¥1,234", 1234.0), ("¥0,384", 0.384)] {
        assert_eq!(Prices::parse(&format!("a;{text}")).unwrap().hourly("a"), Some(hourly));
    }
}

#[test]
fn what_could_be_misread_is_refused() {
    for (text, complaint) in [
        ("", "no price"),
        ("a,1\r\n\r\nb,cheap", "line 3: \"cheap\" is not"),
        ("a,-1\nb,1", "line 1"),
        ("a,1\nb,-0", "line 2"),
        ("m5.large,tbd\nb,1", "line 1"),
        ("a: 1\nb: .nan", "line 2"),
        ("a,0,096", "line 1: expected 2 columns"),
        ("type,monthly price\na,70", "line 1: no column is headed \"hourly price\": this row has \"type\""),
        ("Typ;Preis\na;1", "\"Typ\""),
        ("prices:\n  a: 1", "line 1: this is not an hourly price"),
        ("m5.large 0.096", "no price"),
        ("a,1\nb,$70 per month", "not an hourly price"),
        ("a,1\nA,2", "both 1 and 2"),
    ] {
        let error = Prices::parse(text).unwrap_err();
        assert!(error.message.contains(complaint), "{text}: {error}");
    }
}
