from hotelplatform.runs.models import Run
from mlcore.sentiment.own.recipe import Recipe
from mlcore.sentiment.own.splits import Labelled, Splits
from reviews.training.requests import TrainingRequest, load_request, save_request

STORED_BY_0_4_0 = """{
  "source": "reviews.csv", "activation": "if-better", "unlabelled": ["Fine"],
  "recipe": {"architecture": "cnn", "encoder": "", "epochs": 2, "batch_size": 32, "max_tokens": 128,
    "learning_rate": 4e-05, "head_learning_rate": 0.0004, "clean": false, "keep_end": true,
    "train_words": false, "knowledge_masking": false, "masking_texts": 10000, "seed": 0},
  "splits": {"validation": [], "test": [], "train": [{"text": "Noise", "positive": false,
    "language": "en", "boxes": [[0, "disliked"]], "is_corrected": true}]}
}"""


def test_a_request_of_an_earlier_release_loads_and_saves_again(settings, tmp_path):
    settings.MEDIA_ROOT, run = tmp_path, Run(organisation_id=1, subject="abc")
    (tmp_path / "training/1/abc").mkdir(parents=True)
    (tmp_path / "training/1/abc/order.json").write_text(STORED_BY_0_4_0)
    splits = Splits([Labelled("Noise", False, "en", ((0, "disliked"),), True)], [], [])
    recipe = Recipe("cnn", epochs=2)
    assert load_request(run) == TrainingRequest(
        "reviews.csv", recipe, "if-better", splits, ["Fine"]
    )
    latin_1_name = TrainingRequest("h\udcf4tel.csv", recipe, "never", splits, [])
    save_request(latin_1_name, run)
    assert load_request(run) == latin_1_name
